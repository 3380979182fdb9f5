// A page of course notes with five kinds of figure, for printing.
import { SCRIPT, notes } from "./harness.js";

const PROSE = `<p>${"A chain forgets where it began, and how soon it does so is what a sampler is judged by. ".repeat(4)}</p>`;
const FIGURES = [
  '<mcmc-lab panels="histogram" controls="separation"></mcmc-lab>',
  '<mcmc-lab separation="8" paused at="5000"></mcmc-lab>',
  '<mcmc-lab target="formula" log-density="-x^2/2 - a*(y-x^2)^2" a="2" sampler="hmc" chains="2" paused at="2000" panels="plane,histogram,trace,stats,summary"></mcmc-lab>',
  '<iframe title="Steps" width="100%" height="640" style="border: 0" src="index.html?target=normal&amp;compare=step:0.1,1,2.4,30"></iframe>',
  '<mcmc-lab lesson="markov-chains"></mcmc-lab>',
];

/** `column` is a CSS width. */
export const fiveFigures = (column) =>
  notes(`${SCRIPT}<style>:root { color-scheme: light dark } main { max-width: ${column}; margin: auto; font-family: Georgia, serif }</style>${FIGURES.map((figure) => PROSE + figure).join("")}`);
