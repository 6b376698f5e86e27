//! Stable sorts. The standard ones are compiled afresh for each call, which in wasm came to a
//! tenth of the code. There, all calls share one sort of positions.

use std::cmp::Ordering;

const IS_SHARED: bool = cfg!(target_arch = "wasm32");

/// Each does what the slice's `sort` of the same name does.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if !IS_SHARED {
            return self.sort_by(compare);
        }
        let swaps = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(a, b)| self.swap(a, b));
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if !IS_SHARED {
            return self.sort_by_cached_key(key);
        }
        let keys: Vec<_> = self.iter().map(key).collect();
        let swaps = swaps(self.len(), &|a, b| keys[a].cmp(&keys[b]));
        swaps.into_iter().enumerate().for_each(|(a, b)| self.swap(a, b));
    }
}

/// For each position in turn, the one to swap it with. Empty if all are in order already.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<_> = (0..length).collect();
    sources.sort_by(|a, b| compare(*a, *b));
    for at in 0..length {
        // An earlier swap may have moved the item on.
        while sources[at] < at {
            sources[at] = sources[sources[at]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_swaps_make_a_stable_sort(keys in prop::collection::vec(0..8_u8, 0..60)) {
            let mut items: Vec<_> = keys.iter().zip(0..).collect();
            let swaps = super::swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
            swaps.into_iter().enumerate().for_each(|(a, b)| items.swap(a, b));
            prop_assert!(items.is_sorted());
        }
    }
}
