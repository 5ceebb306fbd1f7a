// Builds the nearest channels digit by digit: a prefix of N, any digit, then one digit repeated.
use std::io::Read;

pub fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let numbers: Vec<i32> = input.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let (n, broken) = (numbers[0], &numbers[2..]);
    let digits: Vec<i32> = n.to_string().bytes().map(|it| i32::from(it - b'0')).collect();
    let working: Vec<i32> = (0..10).filter(|digit| !broken.contains(digit)).collect();
    let pad = |prefix, digit, count| (0..count).fold(prefix, |number, _| number * 10 + digit);
    let mut channels = Vec::new();
    if let (Some(&low), Some(&high)) = (working.first(), working.last()) {
        channels.extend(working.iter().map(|&digit| pad(digit, low, digits.len())));
        channels.extend((digits.len() > 1).then(|| pad(0, high, digits.len() - 1)));
        let mut prefix = 0;
        for (at, wanted) in digits.iter().enumerate() {
            for digit in &working {
                channels.extend([low, high].map(|it| pad(prefix * 10 + digit, it, digits.len() - at - 1)));
            }
            if broken.contains(wanted) {
                break;
            }
            prefix = prefix * 10 + wanted;
        }
    }
    let presses = |channel: i32| channel.max(1).ilog10() as i32 + 1 + (channel - n).abs();
    println!("{}", channels.into_iter().map(presses).fold((n - 100).abs(), i32::min));
}
