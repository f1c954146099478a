package main

import (
	"fmt"
	"os"
)

func main() {
	var first, second int64
	if _, err := fmt.Scan(&first, &second); err != nil {
		fmt.Fprintln(os.Stderr, "expected two numbers")
		os.Exit(1)
	}
	fmt.Println(first + second)
}
