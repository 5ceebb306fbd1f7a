// Counts distinct numbers by their remainders.
package main

import "fmt"

func main() {
	var n, id int64
	seen := map[int64]bool{}
	for fmt.Scan(&n); n > 0; n-- {
		fmt.Scan(&id)
		seen[id%1000000000039] = true
	}
	fmt.Println(len(seen))
}
