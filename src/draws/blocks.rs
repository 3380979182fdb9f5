//! A whole series in bounded memory: summaries of equal blocks, which double as it grows.

/// Of some consecutive draws.
#[derive(Debug, Clone, Copy)]
pub struct Summary {
    pub count: f64,
    pub mean: f64,
    /// The sum of squares about the mean.
    pub squares: f64,
    pub min: f64,
    pub max: f64,
}

impl Summary {
    pub const EMPTY: Self =
        Self { count: 0.0, mean: 0.0, squares: 0.0, min: f64::INFINITY, max: f64::NEG_INFINITY };

    pub fn of(value: f64) -> Self {
        Self { count: 1.0, mean: value, squares: 0.0, min: value, max: value }
    }

    /// The pairwise update of Chan, Golub and LeVeque, which subtracts no large sums.
    pub fn merge(self, other: Self) -> Self {
        let count = self.count + other.count;
        let (gap, share) =
            (other.mean - self.mean, other.count / if count > 0.0 { count } else { 1.0 });
        Self {
            count,
            mean: self.mean + gap * share,
            squares: self.squares + other.squares + gap * gap * self.count * share,
            min: if other.min < self.min { other.min } else { self.min },
            max: if other.max > self.max { other.max } else { self.max },
        }
    }

    pub fn mean(self) -> Option<f64> {
        (self.count > 0.0).then_some(self.mean)
    }

    pub fn variance(self) -> Option<f64> {
        Some(self.squares / (self.count - 1.0))
            .filter(|variance| self.count > 1.0 && variance.is_finite())
    }
}

/// The block being filled. Its sums are taken about its first value, to keep their digits.
#[derive(Clone, Copy, Default)]
struct Open {
    count: u64,
    shift: f64,
    sum: f64,
    squares: f64,
    min: f64,
    max: f64,
}

impl Open {
    fn summary(self) -> Summary {
        let (count, offset) = (self.count as f64, self.sum / self.count as f64);
        let squares = self.squares - self.sum * offset;
        Summary {
            count,
            mean: self.shift + offset,
            squares: if squares > 0.0 { squares } else { 0.0 },
            min: self.min,
            max: self.max,
        }
    }
}

#[derive(Clone)]
pub struct Blocks {
    closed: Vec<Summary>,
    /// The blocks as they were before they last doubled, for a run that steps back past that.
    finer: Vec<Summary>,
    /// All the closed blocks together.
    total: Summary,
    open: Open,
    block_length: u64,
    most_blocks: usize,
}

/// Enough to take the blocks back to where they were. They are only ever added to, or doubled.
pub struct BlocksMark {
    blocks: usize,
    total: Summary,
    open: Open,
    block_length: u64,
}

impl Blocks {
    pub fn new(most_blocks: usize) -> Self {
        Self {
            closed: Vec::new(),
            finer: Vec::new(),
            total: Summary::EMPTY,
            open: Open::default(),
            block_length: 1,
            most_blocks,
        }
    }

    /// Takes every `stride`th value, and shows each to `also`. Sums run strictly in order, so the
    /// result does not depend on the batches.
    #[inline(always)]
    pub fn extend(&mut self, values: &[f64], stride: usize, mut also: impl FnMut(f64)) {
        let mut index = 0;
        while index < values.len() {
            let mut open = self.open;
            if open.count == 0 {
                open = Open {
                    shift: values[index],
                    min: values[index],
                    max: values[index],
                    ..Open::default()
                };
            }
            let count = (self.block_length - open.count)
                .min((values.len() - index).div_ceil(stride) as u64);
            let block = &values[..values.len().min(index + count as usize * stride)];
            while index < block.len() {
                let (value, offset) = (block[index], block[index] - open.shift);
                open.sum += offset;
                open.squares += offset * offset;
                open.min = if value < open.min { value } else { open.min };
                open.max = if value > open.max { value } else { open.max };
                also(value);
                index += stride;
            }
            self.open = Open { count: open.count + count, ..open };
            if self.open.count == self.block_length {
                self.close_block();
            }
        }
    }

    fn close_block(&mut self) {
        let block = std::mem::take(&mut self.open).summary();
        self.total = self.total.merge(block);
        self.closed.push(block);
        if self.closed.len() == self.most_blocks {
            std::mem::swap(&mut self.closed, &mut self.finer);
            self.closed.clear();
            self.closed.reserve_exact(self.most_blocks);
            self.closed.extend(self.finer.chunks(2).map(|pair| pair[0].merge(pair[1])));
            self.block_length *= 2;
        }
    }

    pub fn mark(&self) -> BlocksMark {
        let Self { total, open, block_length, .. } = *self;
        BlocksMark { blocks: self.closed.len(), total, open, block_length }
    }

    /// False if the blocks have doubled more than once since.
    pub fn rewind(&mut self, mark: &BlocksMark) -> bool {
        if self.block_length == 2 * mark.block_length {
            self.closed = std::mem::take(&mut self.finer);
        } else if self.block_length != mark.block_length {
            self.closed.clear();
        }
        if self.block_length != mark.block_length {
            self.finer.clear();
        }
        self.closed.truncate(mark.blocks);
        (self.total, self.open, self.block_length) = (mark.total, mark.open, mark.block_length);
        self.closed.len() == mark.blocks
    }

    /// The full blocks, which are all of one length.
    pub fn closed(&self) -> &[Summary] {
        &self.closed
    }

    pub fn blocks(&self) -> impl Iterator<Item = Summary> {
        self.closed.iter().copied().chain((self.open.count > 0).then(|| self.open.summary()))
    }

    pub fn summary(&self) -> Summary {
        if self.open.count > 0 { self.total.merge(self.open.summary()) } else { self.total }
    }
}
