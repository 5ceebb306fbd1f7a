// Compiling this once puts the packages that solutions use into Go's build cache.
package main

import (
	_ "bufio"
	_ "bytes"
	_ "container/heap"
	_ "container/list"
	_ "fmt"
	_ "io"
	_ "math"
	_ "math/big"
	_ "math/bits"
	_ "math/rand"
	_ "os"
	_ "sort"
	_ "strconv"
	_ "strings"
)

func main() {}
