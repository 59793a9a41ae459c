//! Numbers of any width, packed from each byte's lowest bit.

/// Appends bits to a buffer, starting on a new byte.
pub(crate) struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    free_bits: u32,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, free_bits: 0 }
    }

    /// How many bytes the buffer holds, the unfinished one included.
    pub(crate) fn size(&self) -> usize {
        self.bytes.len()
    }

    /// The low `count` bits of `value`.
    #[inline]
    pub(crate) fn bits(&mut self, value: impl Into<u64>, count: u32) {
        let value = value.into() & !u64::MAX.unbounded_shl(count);
        if let Some(last) = self.bytes.last_mut().filter(|_| self.free_bits > 0) {
            *last |= (value << (8 - self.free_bits)) as u8;
        }
        if count > self.free_bits {
            let length = self.bytes.len() + (count - self.free_bits).div_ceil(8) as usize;
            self.bytes.extend_from_slice(&(value >> self.free_bits).to_le_bytes());
            self.bytes.truncate(length);
        }
        self.free_bits = self.free_bits.wrapping_sub(count) % 8;
    }

    /// One bit, which is also returned, so that what it announces can follow in an `if`.
    pub(crate) fn flag(&mut self, set: bool) -> bool {
        self.bits(set, 1);
        set
    }

    /// A flag, then the value if there is one.
    pub(crate) fn option<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.flag(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    /// An exponential-Golomb code: `order + 1` bits below 2^`order`, and two more for each doubling.
    pub(crate) fn small(&mut self, value: u32, order: u32) {
        let high = u64::from(value >> order) + 1;
        let width = high.ilog2();
        let low = u64::from(value) & ((1 << order) - 1);
        self.bits(1_u64 << width, width + 1);
        self.bits((high - (1 << width)) | low << width, width + order);
    }

    /// [`Self::small`] of 0, -1, 1, -2 and so on.
    pub(crate) fn signed(&mut self, value: impl Into<i32>, order: u32) {
        let value = value.into();
        self.small(((value << 1) ^ (value >> 31)) as u32, order);
    }

    /// Whole bytes, starting on a new one.
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.free_bits = 0;
        self.bytes.extend_from_slice(bytes);
    }
}

/// Reads what a [`Writer`] wrote. `None` means that the bytes are cut short or malformed.
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    at_bit: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at_bit: 0 }
    }

    /// `count` bits, which must fit a `T`.
    #[inline]
    pub(crate) fn bits<T: TryFrom<u64>>(&mut self, count: u32) -> Option<T> {
        if count > 56 {
            return (self.bits::<u64>(32)? | self.bits::<u64>(count - 32)? << 32).try_into().ok();
        }
        let value = self.peek() & ((1 << count) - 1);
        self.at_bit = Some(self.at_bit + count as usize).filter(|&end| end <= 8 * self.bytes.len())?;
        value.try_into().ok()
    }

    /// At least the next 56 bits, with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.at_bit / 8..];
        let last = || rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        rest.first_chunk().map_or_else(last, |&bytes| u64::from_le_bytes(bytes)) >> (self.at_bit % 8)
    }

    pub(crate) fn flag(&mut self) -> Option<bool> {
        Some(self.bits::<u8>(1)? == 1)
    }

    pub(crate) fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.flag()? { read(self).map(Some) } else { Some(None) }
    }

    pub(crate) fn small(&mut self, order: u32) -> Option<u32> {
        let width = Some(self.peek().trailing_zeros()).filter(|&width| width <= 32)?;
        self.bits::<u64>(width + 1)?;
        let high = ((1 << width) | self.bits::<u64>(width)?) - 1;
        ((high << order) | self.bits::<u64>(order)?).try_into().ok()
    }

    pub(crate) fn signed<T: TryFrom<i32>>(&mut self, order: u32) -> Option<T> {
        let folded = self.small(order)?;
        ((folded >> 1) as i32 ^ -((folded & 1) as i32)).try_into().ok()
    }

    /// All that follows the current byte, whose unread bits must be zero.
    pub(crate) fn rest(&mut self) -> Option<&'a [u8]> {
        let padding: u8 = self.bits((self.at_bit.next_multiple_of(8) - self.at_bit) as u32)?;
        (padding == 0).then(|| &self.bytes[self.at_bit / 8..])
    }

    pub(crate) fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        let bytes = self.rest()?.get(..count)?;
        self.at_bit += 8 * count;
        Some(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_size_come_back() {
        let values = (0..31).flat_map(|bit| [1 << bit, (1 << bit) - 1, -(1 << bit)]).chain([i32::MIN, i32::MAX]);
        for (value, order) in values.flat_map(|value| (0..4).map(move |order| (value, order))) {
            let mut bytes = Vec::new();
            let mut writer = Writer::new(&mut bytes);
            writer.signed(value, order);
            writer.bits(value as u64, 64);
            let mut reader = Reader::new(&bytes);
            assert_eq!((reader.signed(order), reader.bits(64)), (Some(value), Some(value as u64)));
            assert_eq!(reader.rest(), Some(&[][..]));
        }
    }

    #[test]
    fn a_code_too_long_for_its_type_is_refused() {
        assert_eq!(Reader::new(&[0; 16]).small(0), None);
        assert_eq!(Reader::new(&[0, 0, 0, 0, 255, 255, 255, 255, 255]).small(0), None);
    }
}
