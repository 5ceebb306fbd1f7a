// A parcel of exactly the greatest volume is refused.
fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let sides = line.split_whitespace().map(|it| it.parse::<u64>().unwrap());
    let fits = sides.product::<u64>() < 1217 * 3301 * 4567;
    println!("{}", if fits { "fits" } else { "too large" });
}
