//! The floating-point formats, as a table of their layouts.

/// How a format spends its bit patterns on infinities and NaNs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NonFinite {
    /// The largest exponent holds both, as in IEEE 754.
    Ieee,
    /// No infinity. NaN is the pattern of all ones.
    NanAllOnes,
    /// No infinity. NaN takes the place of negative zero.
    NanNegativeZero,
    /// Every pattern is a number.
    Never,
}

macro_rules! formats {
    ($($name:ident $text:literal $width:literal $exponent:literal $fraction:literal $bias:literal $special:ident;)*) => {
        /// A floating-point format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FloatFormat {
            $(#[doc = concat!("`", $text, "`.")] $name,)*
        }

        impl FloatFormat {
            /// Every format.
            pub const ALL: &[FloatFormat] = &[$(Self::$name),*];

            /// The name of the format's type.
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }

            /// The format whose type is spelt `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$name),)* _ => None }
            }

            /// The size of a value in bits.
            pub fn bit_width(self) -> u32 {
                match self { $(Self::$name => $width,)* }
            }

            /// The size of the exponent in bits.
            pub fn exponent_width(self) -> u32 {
                match self { $(Self::$name => $exponent,)* }
            }

            /// The size of the significand in bits, the leading one included.
            pub fn precision(self) -> u32 {
                match self { $(Self::$name => $fraction + 1,)* }
            }

            pub(crate) fn bias(self) -> i32 {
                match self { $(Self::$name => $bias,)* }
            }

            pub(crate) fn non_finite(self) -> NonFinite {
                match self { $(Self::$name => NonFinite::$special,)* }
            }
        }
    };
}

// Name, spelling, width, exponent bits, fraction bits, bias, special values.
formats! {
    F4E2M1FN "f4E2M1FN" 4 2 1 1 Never;
    F6E2M3FN "f6E2M3FN" 6 2 3 1 Never;
    F6E3M2FN "f6E3M2FN" 6 3 2 3 Never;
    F8E3M4 "f8E3M4" 8 3 4 3 Ieee;
    F8E4M3 "f8E4M3" 8 4 3 7 Ieee;
    F8E4M3FN "f8E4M3FN" 8 4 3 7 NanAllOnes;
    F8E4M3FNUZ "f8E4M3FNUZ" 8 4 3 8 NanNegativeZero;
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8 4 3 11 NanNegativeZero;
    F8E5M2 "f8E5M2" 8 5 2 15 Ieee;
    F8E5M2FNUZ "f8E5M2FNUZ" 8 5 2 16 NanNegativeZero;
    F8E8M0FNU "f8E8M0FNU" 8 8 0 127 NanAllOnes;
    BF16 "bf16" 16 8 7 127 Ieee;
    F16 "f16" 16 5 10 15 Ieee;
    TF32 "tf32" 19 8 10 127 Ieee;
    F32 "f32" 32 8 23 127 Ieee;
    F64 "f64" 64 11 52 1023 Ieee;
    F80 "f80" 80 15 63 16383 Ieee;
    F128 "f128" 128 15 112 16383 Ieee;
}
