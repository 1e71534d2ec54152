//! Frames of one palette, and the GIF that they make within a size.

use std::borrow::Cow;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

/// The index that lets the frame before show through.
const UNCHANGED: u8 = 255;
/// Of every this many pixels, one is used to choose the palette.
const PALETTE_STRIDE: i32 = 10;
/// In hundredths of a second, how long the last frame stays before the loop starts over.
const LAST_FRAME_CS: u16 = 120;
/// How far, in each of red, green and blue, a pixel may be from the one on show and still be left alone: as a rule,
/// and in a GIF that would be too large.
const TOLERANCES: [u8; 2] = [3, 9];

pub struct GifReel {
    size: [u16; 2],
    palette: Vec<[u8; 3]>,
    /// The palette's nearest to each color of six bits a channel, or [`UNCHANGED`] until it has been asked for.
    nearest: Vec<u8>,
    frames: Vec<Vec<u8>>,
}

pub struct EncodedGif {
    pub bytes: Vec<u8>,
    /// It has one of every this many frames.
    pub stride: usize,
}

impl GifReel {
    /// The palette has the colors `kept`, which may be too rare to be chosen, and the rest from the RGBA `sample`.
    pub fn new(size: [u16; 2], kept: Vec<[u8; 3]>, sample: &[u8]) -> Self {
        let chosen = NeuQuant::new(PALETTE_STRIDE, usize::from(UNCHANGED) - kept.len(), sample).color_map_rgb();
        let palette = [&kept[..], chosen.as_chunks().0].concat();
        let mut nearest = vec![UNCHANGED; 1 << 18];
        (0..).zip(kept).for_each(|(index, color)| nearest[bucket(color)] = index);
        Self { size, palette, nearest, frames: Vec::new() }
    }

    pub fn push(&mut self, rgba: &[u8]) {
        let Self { palette, nearest, frames, .. } = self;
        let index = |&[red, green, blue, _]: &[u8; 4]| {
            let known = &mut nearest[bucket([red, green, blue])];
            if *known == UNCHANGED {
                let off = |own: u8, wanted: u8| u32::from(own.abs_diff(wanted & !3 | 1)).pow(2);
                let distance = |&[r, g, b]: &[u8; 3]| 2 * off(r, red) + 3 * off(g, green) + off(b, blue);
                *known = (0..UNCHANGED).min_by_key(|at| distance(&palette[usize::from(*at)])).expect("it has colors");
            }
            *known
        };
        frames.push(rgba.as_chunks().0.iter().map(index).collect());
    }

    /// To stay within `most_bytes` it first lets colors lag, and then leaves frames out, down to one.
    pub fn encode(&self, frame_cs: u16, most_bytes: Option<usize>) -> Result<EncodedGif, EncodingError> {
        let (mut tolerance, mut stride) = (TOLERANCES[0], 1);
        loop {
            let bytes = self.encode_with(frame_cs, tolerance, stride)?;
            let Some(most) = most_bytes.filter(|most| bytes.len() > *most && stride < self.frames.len()) else {
                return Ok(EncodedGif { bytes, stride });
            };
            if tolerance == TOLERANCES[1] {
                stride = (stride * bytes.len()).div_ceil(most.max(1)).min(self.frames.len());
            }
            tolerance = TOLERANCES[1];
        }
    }

    fn encode_with(&self, frame_cs: u16, tolerance: u8, stride: usize) -> Result<Vec<u8>, EncodingError> {
        let [width, height] = self.size;
        let mut encoder = Encoder::new(Vec::new(), width, height, &[self.palette.as_flattened(), &[0; 3]].concat())?;
        encoder.set_repeat(Repeat::Infinite)?;
        let is_near = |a: &[u8; 3], b: &[u8; 3]| a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) <= tolerance);
        let alike: Vec<Vec<bool>> =
            self.palette.iter().map(|a| self.palette.iter().map(|b| is_near(a, b)).collect()).collect();
        let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
        for (index, wanted) in self.frames.iter().enumerate().step_by(stride) {
            let mut last = UNCHANGED;
            let pixel = |(shown, &wanted): (&mut u8, &u8)| {
                // A run of one index packs best, so a run of a color goes on where it could also show through.
                let stays = *shown != UNCHANGED && last != wanted && alike[*shown as usize][wanted as usize];
                (last, *shown) = if stays { (UNCHANGED, *shown) } else { (wanted, wanted) };
                last
            };
            let buffer = Cow::Owned(shown.iter_mut().zip(wanted).map(pixel).collect());
            let is_last = index + stride >= self.frames.len();
            let delay = if is_last { LAST_FRAME_CS } else { frame_cs.saturating_mul(stride as u16) };
            let (dispose, transparent) = (DisposalMethod::Keep, Some(UNCHANGED));
            encoder.write_frame(&Frame { width, height, buffer, delay, dispose, transparent, ..Frame::default() })?;
        }
        encoder.into_inner()
    }
}

fn bucket([red, green, blue]: [u8; 3]) -> usize {
    (usize::from(red >> 2) << 12) | (usize::from(green >> 2) << 6) | usize::from(blue >> 2)
}

#[cfg(test)]
mod tests {
    use image::AnimationDecoder;
    use image::codecs::gif::GifDecoder;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_reel_plays_back_as_it_was_drawn_and_sheds_frames_but_not_time_to_fit() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let mut noise = || (0..64 * 64).flat_map(|_| [random.random_range(0..8_u8) * 32, 64, 128, 255]).collect();
        let frames: Vec<Vec<u8>> = (0..12).map(|_| noise()).collect();
        let mut reel = GifReel::new([64, 64], vec![[255; 3]], &frames.concat());
        frames.iter().for_each(|frame| reel.push(frame));
        let whole = reel.encode(5, None).unwrap();
        let small = reel.encode(5, Some(whole.bytes.len() / 2)).unwrap();
        assert!(whole.stride == 1 && small.stride > 1 && small.bytes.len() <= whole.bytes.len() / 2);
        for EncodedGif { bytes, stride } in [whole, small] {
            let played = GifDecoder::new(std::io::Cursor::new(bytes)).unwrap().into_frames().collect_frames().unwrap();
            assert_eq!(
                (played.len(), played[0].delay().numer_denom_ms()),
                (12usize.div_ceil(stride), (50 * stride as u32, 1))
            );
            for (shown, drawn) in played.iter().zip(frames.iter().step_by(stride)) {
                assert!(shown.buffer().iter().zip(drawn).all(|(shown, drawn)| shown.abs_diff(*drawn) < 16));
            }
        }
    }
}
