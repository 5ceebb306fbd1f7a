//! Where a value ends, and the number that it spells.

use super::Reader;
use super::cursor::Spacing;
use crate::domain::Domain;
use crate::syntax::{Field, Item, Notation, Number};

impl<'r> Reader<'r> {
    /// The next value's bytes: up to a space or, if it may be joined to more, all that it can hold.
    #[inline]
    pub(super) fn token(&mut self, field: &Field, domain: &Domain) -> Option<&'r [u8]> {
        if field.is_joined() {
            self.cursor.try_part(|rest| measure(field, domain, rest))
        } else {
            self.cursor.try_token()
        }
    }
}

fn measure(field: &Field, domain: &Domain, rest: &[u8]) -> usize {
    let limit = |width: usize| {
        if field.ends_by_width {
            width
        } else {
            usize::MAX
        }
    };
    let digits = |from: usize, most: usize| {
        rest.iter()
            .skip(from)
            .take(most)
            .take_while(|it| it.is_ascii_digit())
            .count()
    };
    match &field.item {
        Item::Graph(_) => digits(0, usize::MAX),
        Item::Text(text) => {
            let letters = rest
                .iter()
                .take(limit(usize::try_from(domain.high).unwrap_or(0)));
            letters
                .take_while(|letter| text.alphabet.contains(letter))
                .count()
        }
        Item::Number(number) => {
            let words = number.notation.words().1.iter();
            let word = words
                .filter(|word| rest.starts_with(word.as_bytes()))
                .map(String::len)
                .max();
            let (sign, places) = (
                usize::from(matches!(rest, [b'+' | b'-', ..])),
                number.notation.places() as usize,
            );
            let whole = digits(sign, limit(number.digits(domain.high)));
            let has_point = places > 0 && rest.get(sign + whole) == Some(&b'.');
            let fraction = if has_point {
                digits(sign + whole + 1, limit(places))
            } else {
                0
            };
            let length = sign + whole + fraction + usize::from(fraction > 0);
            let is_number = whole > 0 && !matches!(number.notation, Notation::Words(_));
            word.max(is_number.then_some(length)).unwrap_or(0)
        }
    }
}

pub(super) const NOT_LISTED: &str = "is not one of the words";

#[inline]
pub(super) fn value(number: &Number, token: &[u8], spacing: Spacing) -> Result<i128, &'static str> {
    let (first, words) = number.notation.words();
    if let Some(at) = words.iter().position(|word| word.as_bytes() == token) {
        return Ok(first + at as i128);
    }
    let plain;
    let token = if number.width > 0 || number.is_signed {
        plain = unpadded(number, token)?;
        &plain
    } else {
        token
    };
    match number.notation {
        Notation::Integer => integer(token),
        Notation::Decimal(places) => decimal(token, places, spacing),
        Notation::Words(_) => Err(NOT_LISTED),
        Notation::Mixed(..) => integer(token)
            .ok()
            .filter(|&it| number.notation.word(it).is_none())
            .ok_or(NOT_LISTED),
    }
}

/// The token without the `+` and the zeros that the format asks for.
fn unpadded(number: &Number, token: &[u8]) -> Result<Vec<u8>, &'static str> {
    let (sign, unsigned) = match token {
        [b'+', rest @ ..] if number.is_signed => (&token[..0], rest),
        [b'-', rest @ ..] => (&token[..1], rest),
        _ if number.is_signed => return Err("has no sign"),
        _ => (&token[..0], token),
    };
    let digits = unsigned.iter().take_while(|it| it.is_ascii_digit()).count();
    if (1..number.width).contains(&digits) {
        return Err("has too few digits, and needs leading zeros");
    }
    let padding = if digits == number.width {
        digits.saturating_sub(1)
    } else {
        0
    };
    let zeros = unsigned[..padding]
        .iter()
        .take_while(|&&it| it == b'0')
        .count();
    Ok([sign, &unsigned[zeros..]].concat())
}

pub(super) const TOO_LONG: &str = "has too many digits";

#[inline]
pub(super) fn integer(token: &[u8]) -> Result<i128, &'static str> {
    let (negative, digits) = match token {
        [b'-', digits @ ..] => (true, digits),
        _ => (false, token),
    };
    let magnitude = natural(digits, "is not a whole number")?;
    match digits {
        [b'0', _, ..] => Err("has a leading zero"),
        [b'0'] if negative => Err("is zero with a minus sign"),
        _ if negative => 0i128.checked_sub_unsigned(magnitude).ok_or(TOO_LONG),
        _ => i128::try_from(magnitude).map_err(|_| TOO_LONG),
    }
}

#[inline]
fn natural(digits: &[u8], otherwise: &'static str) -> Result<u128, &'static str> {
    // Nineteen digits always fit in 64 bits, which is much the quicker.
    let (head, tail) = digits.split_at(digits.len().min(19));
    let mut value = 0u64;
    for byte in head {
        let digit = byte.wrapping_sub(b'0');
        if digit > 9 {
            return Err(otherwise);
        }
        value = value * 10 + u64::from(digit);
    }
    if head.is_empty() || !tail.iter().all(u8::is_ascii_digit) {
        return Err(otherwise);
    }
    let longer = |value: u128, byte: &u8| value.checked_mul(10)?.checked_add((byte - b'0').into());
    tail.iter().try_fold(value.into(), longer).ok_or(TOO_LONG)
}

fn decimal(token: &[u8], places: u32, spacing: Spacing) -> Result<i128, &'static str> {
    const NOT_DECIMAL: &str = "is not a decimal number";
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
    let (whole, fraction) = (parts.next().unwrap_or(&[]), parts.next());
    let units = natural(whole, NOT_DECIMAL)?.checked_mul(10u128.pow(places));
    let fraction = match fraction {
        Some(digits) if digits.len() > places as usize && digits.iter().all(u8::is_ascii_digit) => {
            return Err("has too many decimal places");
        }
        Some(digits) => natural(digits, NOT_DECIMAL)? * 10u128.pow(places - digits.len() as u32),
        None => 0,
    };
    let units = units.and_then(|units| i128::try_from(units.checked_add(fraction)?).ok());
    let negative = unsigned.len() < token.len();
    match units.ok_or(TOO_LONG)? {
        _ if whole.len() > 1 && whole[0] == b'0' => Err("has a leading zero"),
        0 if negative && spacing == Spacing::Strict => Err("is zero with a minus sign"),
        units => Ok(if negative { -units } else { units }),
    }
}
