/* What LeetCode includes for the student. */
#ifdef __cplusplus
#include <bits/stdc++.h>
using namespace std;
#else
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif
