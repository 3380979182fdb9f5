//! The standard library reads floats with a table of the powers of five: 10 KB that LZMA cannot
//! shrink, though each entry follows from the one before it but for its last bits. The packer
//! subtracts that guess from each entry, and the decoder adds it back.

/// The leading 128 bits of a power, as its high half and then its low half.
pub type Entry = [u8; 16];

/// 5⁻³⁴², with which the table begins.
pub const FIRST: Entry = write(0xeef4_53d6_923b_d65a_113f_aa29_06a1_3b3f);
pub const COUNT: usize = 651;

const fn read(entry: Entry) -> u128 {
    u128::from_le_bytes(entry).rotate_left(64)
}

const fn write(power: u128) -> Entry {
    power.rotate_left(64).to_le_bytes()
}

/// About five times `entry`, shifted to have its top bit set. It errs low, so the error has no sign.
fn guess(entry: Entry) -> u128 {
    let product = (read(entry) >> 3).wrapping_sub(1).wrapping_mul(5);
    if product >> 127 == 0 { product << 1 } else { product }
}

#[cfg(not(target_arch = "wasm32"))]
pub fn subtract_guesses(table: &mut [Entry]) {
    for at in (1..table.len()).rev() {
        table[at] = write(read(table[at]).wrapping_sub(guess(table[at - 1])));
    }
}

pub fn add_guesses(table: &mut [Entry]) {
    for at in 1..table.len() {
        table[at] = write(read(table[at]).wrapping_add(guess(table[at - 1])));
    }
}
