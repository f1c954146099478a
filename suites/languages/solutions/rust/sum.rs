fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<_> = line.split_whitespace().map(str::parse::<i64>).collect();
    if let [Ok(first), Ok(second)] = numbers[..] {
        println!("{}", first + second);
    } else {
        eprintln!("expected two numbers");
        std::process::exit(1);
    }
}
