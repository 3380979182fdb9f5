//! Numbers texts in the order that they first appear, and finds them again quickly.

#[derive(Default)]
pub struct Names {
    pub list: Vec<String>,
    /// Indices into the list, in the order of their texts.
    sorted: Vec<usize>,
}

impl Names {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.search(name).ok().map(|at| self.sorted[at])
    }

    /// Adds the name if it is new.
    pub fn index(&mut self, name: &str) -> usize {
        let at = self.search(name).unwrap_or_else(|at| {
            self.sorted.insert(at, self.list.len());
            self.list.push(name.into());
            at
        });
        self.sorted[at]
    }

    fn search(&self, name: &str) -> Result<usize, usize> {
        self.sorted.binary_search_by(|&index| self.list[index].as_str().cmp(name))
    }
}
