//! Reaching into long lists. A zone's are far larger than a core's caches, so waiting for memory is much of its cost.

const CACHE_LINE_BYTES: usize = 64;
/// A load from memory takes about as long as this many turns of a loop over characters.
const TURNS_AHEAD: usize = 8;

/// Has the processor start loading what will soon be read.
#[inline]
pub fn fetch<T>(entries: &[T]) {
    let start = entries.as_ptr().cast::<u8>();
    for offset in (0..size_of_val(entries) + CACHE_LINE_BYTES - 1).step_by(CACHE_LINE_BYTES) {
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(offset));
    }
}

/// For a loop that visits `list` at each of `indices`, and is at this `turn`.
#[inline]
pub fn fetch_ahead<T>(list: &[T], indices: &[u32], turn: usize) {
    if let Some(entry) = indices.get(turn + TURNS_AHEAD).and_then(|&index| list.get(index as usize)) {
        fetch(std::slice::from_ref(entry));
    }
}

/// Makes `indices` those of the entries that are wanted. Which those are is as good as random, so it does without a branch.
#[inline]
pub fn list_where<T>(list: &[T], is_wanted: impl Fn(&T) -> bool, indices: &mut Vec<u32>) {
    let mut count = 0;
    indices.resize(list.len(), 0);
    for (index, entry) in (0..).zip(list) {
        indices[count] = index;
        count += usize::from(is_wanted(entry));
    }
    indices.truncate(count);
}

/// Finds `number` in a list whose numbers rise. Where few are missing, it looks at few entries.
#[inline]
pub fn find_numbered<T>(list: &[T], number: u64, number_of: impl Fn(&T) -> u64) -> Option<usize> {
    let latest = number.checked_sub(number_of(list.first()?))?.min(list.len() as u64 - 1) as usize;
    // Entries only ever move toward the front, by as many as are missing before them.
    let over = number_of(&list[latest]).checked_sub(number)?;
    if over == 0 {
        return Some(latest);
    }
    let earliest = (latest as u64).saturating_sub(over) as usize;
    Some(earliest + list[earliest..latest].binary_search_by_key(&number, number_of).ok()?)
}

#[cfg(test)]
mod tests {
    use crate::Random;

    #[test]
    fn finds_what_a_scan_finds() {
        let mut random = Random::new(1);
        for kept in [0.0, 0.05, 0.5, 0.95, 1.0].repeat(10) {
            let list: Vec<u64> = (5..100).filter(|_| random.unit() < kept).collect();
            for number in (0..110).chain([u64::MAX]) {
                assert_eq!(super::find_numbered(&list, number, |it| *it), list.iter().position(|it| *it == number));
            }
        }
    }
}
