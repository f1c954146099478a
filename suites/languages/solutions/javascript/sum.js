function add(first, second) {
    return first + second;
}

if (require.main === module) {
    require("readline").createInterface({ input: process.stdin }).once("line", (line) => {
        const numbers = line.trim().split(/\s+/).map(Number);
        if (numbers.length !== 2 || !numbers.every(Number.isInteger)) {
            console.error("expected two numbers");
            process.exit(1);
        }
        console.log(add(...numbers));
        process.stdin.destroy();
    });
}
