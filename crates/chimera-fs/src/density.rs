//! A bound on the memory that parsing a file can take.

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// Whether JSON or TOML text has so many values that parsing it could take 192 MiB.
///
/// A size limit alone is not enough: `{"":0},` takes a hundred times its length once parsed.
pub fn is_too_dense(text: &str) -> bool {
    let cost = |pair: &[u8]| match pair[1] {
        b'{' | b'[' | b'.' => KIB,
        b' ' if pair[0] == b' ' => 0,
        byte if byte.is_ascii() && !byte.is_ascii_alphanumeric() => 96,
        _ => 0,
    };
    text.as_bytes().windows(2).map(cost).fold(0, usize::saturating_add) > 192 * MIB
}
