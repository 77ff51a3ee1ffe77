//! The name of a value, made once and written at each use.

/// Up to eight bytes that start with `%`, so that writing them is one store. Or else the index of a
/// longer text, or by default nothing: the value is not defined in what is being printed.
#[derive(Clone, Copy, Default)]
pub(super) struct Label(u64);

/// In the place of the `%`, marks an index.
const LONG: u8 = 1;

pub(super) enum Spelling {
    Unknown,
    /// The bytes, and how many of them count.
    Short([u8; 8], usize),
    Long(u32),
}

impl Label {
    pub fn long(index: u32) -> Label {
        Label(u64::from(index) << 8 | u64::from(LONG))
    }

    /// `prefix`, which starts with `%`, and then `number`, if that is short.
    #[inline(always)]
    pub fn numbered(prefix: &str, mut number: u32) -> Option<Label> {
        let mut text = 0;
        for _ in prefix.len()..8 {
            text = text << 8 | u64::from(b'0' + (number % 10) as u8);
            number /= 10;
            if number == 0 {
                let prepend = |text: u64, byte: u8| text << 8 | u64::from(byte);
                return Some(Label(prefix.bytes().rev().fold(text, prepend)));
            }
        }
        None
    }

    #[inline(always)]
    pub fn spelling(self) -> Spelling {
        match self.0 as u8 {
            b'%' => Spelling::Short(self.0.to_le_bytes(), self.0.ilog2() as usize / 8 + 1),
            LONG => Spelling::Long((self.0 >> 8) as u32),
            _ => Spelling::Unknown,
        }
    }
}
