//! A share of matches, and how sure it is.

use serde::Serialize;
use std::fmt;

/// The standard normal quantiles of two-sided 95% and 99.9% intervals.
pub(super) const Z_95: f64 = 1.959_964;
pub(super) const Z_99_9: f64 = 3.290_527;

/// A share from 0 to 1, with its Wilson score interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Share {
    /// How many were won.
    pub won: u32,
    /// Out of how many.
    pub of: u32,
    /// The one divided by the other.
    pub rate: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Share {
    pub(super) fn new(won: u32, of: u32, z: f64) -> Option<Self> {
        let (wins, n) = (f64::from(won), f64::from(of));
        let centre = (wins + z * z / 2.0) / (n + z * z);
        let half = z * (wins * (n - wins) / n + z * z / 4.0).sqrt() / (n + z * z);
        (of > 0).then(|| Self {
            won,
            of,
            rate: wins / n,
            low: (centre - half).max(0.0),
            high: (centre + half).min(1.0),
        })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [rate, low, high] = [self.rate, self.low, self.high].map(|share| share * 100.0);
        write!(f, "{rate:.1}% of {} ({low:.1} to {high:.1}%)", self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The interval's definition: each end is a rate from which the result lies `z` standard errors away.
    #[test]
    fn each_end_is_z_standard_errors_from_the_result() {
        for (won, of, z) in [(81, 263, Z_95), (1, 29, Z_95), (530, 1000, Z_99_9)] {
            let share = Share::new(won, of, z).unwrap();
            let errors = |end: f64| (share.rate - end) / (end * (1.0 - end) / f64::from(of)).sqrt();
            assert!((errors(share.low) - z).abs() < 1e-9 && (errors(share.high) + z).abs() < 1e-9, "{share}");
        }
        assert_eq!(Share::new(0, 0, Z_95), None);
    }
}
