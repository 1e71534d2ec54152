//! Columns of whole numbers as bits: each value is predicted from those before it, and the error is written in an
//! exponential Golomb code. The writer tries each way of doing that on a column and keeps the shortest.

use super::error::Corruption;

/// A run of correct predictions is cut at this length, so a few bits can never ask for much memory.
const LONGEST_RUN: u64 = 63;
const ORDERS: u32 = 32;

#[derive(Default)]
pub struct BitWriter {
    bytes: Vec<u8>,
    length: usize,
}

pub struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

#[derive(Clone, Copy)]
struct Method {
    /// Carries on the last two values' slope, instead of repeating the last.
    linear: bool,
    /// Counts the correct predictions between errors.
    sparse: bool,
    /// How many low bits of an error are written plainly.
    order: u32,
}

impl BitWriter {
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    fn bits(&mut self, value: u128, count: u32) {
        for bit in (0..count).rev() {
            if self.length.is_multiple_of(8) {
                self.bytes.push(0);
            }
            self.bytes[self.length / 8] |= u8::from(value >> bit & 1 == 1) << (7 - self.length % 8);
            self.length += 1;
        }
    }

    fn golomb(&mut self, value: u64, order: u32) {
        let shifted = u128::from(value) + (1 << order);
        self.bits(0, shifted.ilog2() - order);
        self.bits(shifted, shifted.ilog2() + 1);
    }

    pub fn number(&mut self, value: usize) {
        self.golomb(value as u64, 0);
    }

    /// `times` holds each value's time, and is empty for the column of times itself.
    pub fn column(&mut self, values: &[i64], times: &[i64]) {
        let Some(first) = values.first() else { return };
        let errors = [false, true].map(|linear| -> Vec<u64> {
            let error = |row: usize| zigzag(values[row].wrapping_sub(predict(&values[..row], times, linear)));
            (1..values.len()).map(error).collect()
        });
        let cost = |method: &Method| {
            let mut bits = 0;
            codes(&errors[usize::from(method.linear)], *method, |value, order| {
                bits += u64::from(2 * (u128::from(value) + (1 << order)).ilog2() + 1 - order);
            });
            bits
        };
        let orders = errors[0].iter().max().map_or(1, |largest| (65 - largest.leading_zeros()).min(ORDERS));
        let methods =
            (0..orders * 4).map(|code| Method { linear: code & 1 != 0, sparse: code & 2 != 0, order: code / 4 });
        let method = methods.min_by_key(cost).unwrap_or(Method { linear: false, sparse: false, order: 0 });
        self.bits(method.linear.into(), 1);
        self.bits(method.sparse.into(), 1);
        self.bits(method.order.into(), ORDERS.ilog2());
        self.golomb(zigzag(*first), 0);
        codes(&errors[usize::from(method.linear)], method, |value, order| self.golomb(value, order));
    }
}

/// Hands each number to be written, and the order of its code, to `write`.
fn codes(errors: &[u64], method: Method, mut write: impl FnMut(u64, u32)) {
    if !method.sparse {
        return errors.iter().for_each(|error| write(*error, method.order));
    }
    let mut run = 0;
    for &error in errors {
        if error == 0 {
            run += 1;
            if run < LONGEST_RUN {
                continue;
            }
        }
        write(run, 0);
        if error != 0 {
            write(error - 1, method.order);
        }
        run = 0;
    }
    if run > 0 {
        write(run, 0);
    }
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    fn bit(&mut self) -> Result<bool, Corruption> {
        let byte = self.bytes.get(self.position / 8).ok_or(Corruption::Short)?;
        let bit = byte >> (7 - self.position % 8) & 1 == 1;
        self.position += 1;
        Ok(bit)
    }

    fn bits(&mut self, count: u32) -> Result<u128, Corruption> {
        (0..count).try_fold(0, |value, _| Ok(value << 1 | u128::from(self.bit()?)))
    }

    fn golomb(&mut self, order: u32) -> Result<u64, Corruption> {
        let mut width = order;
        while !self.bit()? {
            width += 1;
            if width > u64::BITS {
                return Err(Corruption::OutOfRange("a number"));
            }
        }
        let shifted = 1 << width | self.bits(width)?;
        u64::try_from(shifted - (1 << order)).map_err(|_| Corruption::OutOfRange("a number"))
    }

    pub fn number(&mut self, most: usize, what: &'static str) -> Result<usize, Corruption> {
        usize::try_from(self.golomb(0)?).ok().filter(|number| *number <= most).ok_or(Corruption::OutOfRange(what))
    }

    pub fn column(&mut self, rows: usize, times: &[i64]) -> Result<Vec<i64>, Corruption> {
        if rows == 0 {
            return Ok(Vec::new());
        }
        let method = Method { linear: self.bit()?, sparse: self.bit()?, order: self.bits(ORDERS.ilog2())? as u32 };
        let mut values = vec![unzigzag(self.golomb(0)?)];
        let push = |values: &mut Vec<i64>, error: u64| {
            values.push(predict(values, times, method.linear).wrapping_add(unzigzag(error)));
        };
        while values.len() < rows {
            if !method.sparse {
                push(&mut values, self.golomb(method.order)?);
                continue;
            }
            let run = self.number((rows - values.len()).min(LONGEST_RUN as usize), "a run")?;
            (0..run).for_each(|_| push(&mut values, 0));
            if run < LONGEST_RUN as usize && values.len() < rows {
                push(&mut values, self.golomb(method.order)?.wrapping_add(1));
            }
        }
        Ok(values)
    }
}

/// The value after `earlier`. Frames come at uneven times, so a slope is scaled by them.
fn predict(earlier: &[i64], times: &[i64], linear: bool) -> i64 {
    match *earlier {
        [.., older, last] if linear => {
            let rise = last.wrapping_sub(older);
            let Some(&[first, second, third]) = times.get(earlier.len() - 2..=earlier.len()) else {
                return last.wrapping_add(rise);
            };
            let scaled = rise.wrapping_mul(third.wrapping_sub(second)).checked_div(second.wrapping_sub(first));
            last.wrapping_add(scaled.unwrap_or(0))
        }
        _ => earlier.last().copied().unwrap_or(0),
    }
}

fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

fn unzigzag(code: u64) -> i64 {
    (code >> 1) as i64 ^ -((code & 1) as i64)
}
