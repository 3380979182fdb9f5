// What Firefox or WebKit cannot be made to do skips the test that asks for it, with the reason.
let running;

export const noteRunningTest = (context) => void (running = context);

export function cannot(what) {
  running.skip(`this browser's driver cannot ${what}`);
  throw new Error(`cannot ${what}`);
}
