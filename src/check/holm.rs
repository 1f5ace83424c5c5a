//! Holm's step-down test (1979), over a stream. Only the tests that could go either way are kept.

/// The chance that any figure is called changed when none is.
pub const ERROR: f64 = 0.01;

pub struct Holm<T> {
    /// A p-value this low is significant however the other tests come out.
    certain: f64,
    tests: usize,
    rejected: usize,
    doubtful: Vec<(f64, T)>,
}

impl<T> Holm<T> {
    /// For a family of at most so many tests.
    pub fn new(most_tests: usize) -> Self {
        Self { certain: ERROR / most_tests.max(1) as f64, tests: 0, rejected: 0, doubtful: Vec::new() }
    }

    /// Gives the item back if it is significant beyond doubt.
    pub fn add(&mut self, p_value: f64, item: T) -> Option<T> {
        self.tests += 1;
        if p_value <= self.certain {
            self.rejected += 1;
            return Some(item);
        }
        if p_value <= ERROR {
            self.doubtful.push((p_value, item));
        }
        None
    }

    pub fn tests(&self) -> usize {
        self.tests
    }

    /// The highest p-value that is significant, and the significant items not yet given back.
    pub fn finish(mut self) -> (f64, impl Iterator<Item = T>) {
        self.doubtful.sort_by(|a, b| a.0.total_cmp(&b.0));
        let standing = self.tests - self.rejected;
        let ranked = self.doubtful.iter().enumerate();
        let kept =
            ranked.take_while(|(rank, (p_value, _))| *p_value <= ERROR / (standing - rank) as f64).count();
        self.doubtful.truncate(kept);
        let highest = self.doubtful.last().map_or(self.certain, |(p_value, _)| *p_value);
        (highest, self.doubtful.into_iter().map(|(_, item)| item))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn significant(p_values: &[f64]) -> Vec<f64> {
        let mut holm = Holm::new(100);
        let mut found: Vec<f64> = p_values.iter().filter_map(|&p_value| holm.add(p_value, p_value)).collect();
        found.extend(holm.finish().1);
        found
    }

    #[test]
    fn each_rejection_eases_the_next() {
        assert_eq!(significant(&[0.0049, 0.5, 1e-9, 0.0033]), [1e-9, 0.0033, 0.0049]);
    }

    #[test]
    fn the_first_test_that_stands_ends_the_steps() {
        assert_eq!(significant(&[0.0034, 0.0035, 0.0036, 1e-9]), [1e-9]);
    }
}
