// More brute forces in the manner of plain.cpp, for rules of other shapes.
//
//   c++ -O2 shapes.cpp -o shapes && ./shapes GAME MAX
//
// GAME names a file in games/speed. It prints the number of losing positions with every number in
// 0..MAX or, for a name that ends in -grundy, the sum of their Grundy values.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>
using namespace std;

enum : char { DRAW, WIN, LOSS };

static long losing(const vector<char> &wins) { return count(wins.begin(), wins.end(), 0); }

// Retrograde analysis. `moves(i, visit)` shows each target of position i.
template <class Moves> static vector<char> retrograde(int size, Moves moves) {
    vector<char> fate(size);
    vector<int> open(size), first(size + 1), queue;
    for (int i = 0; i < size; i++) moves(i, [&](int to) { open[i]++, first[to]++; });
    for (int i = 0; i < size; i++) first[i + 1] += first[i];
    vector<int> sources(first[size]);
    for (int i = 0; i < size; i++) {
        moves(i, [&](int to) { sources[--first[to]] = i; });
        if (!open[i]) fate[i] = LOSS, queue.push_back(i);
    }
    for (size_t next = 0; next < queue.size(); next++)
        for (int to = queue[next], e = first[to]; e < first[to + 1]; e++) {
            int from = sources[e];
            if (fate[from] == DRAW && (fate[to] == LOSS || --open[from] == 0))
                fate[from] = fate[to] == LOSS ? WIN : LOSS, queue.push_back(from);
        }
    return fate;
}

static long pour_or_take(long top) {
    int side = 2 * top + 1;
    auto fate = retrograde(side * side, [=](int i, auto visit) {
        int a = i / side, b = i % side;
        if (a + b >= side) return;
        if (a % 3) visit(i - side + 1);
        if (b >= 2 && b % 2) visit(i + 2 * side - 2);
        for (int k : {2, 5})
            if (k <= a) visit(i - k * side);
        for (int k : {3, 4})
            if (k <= b) visit(i - k);
    });
    long lost = 0;
    for (int a = 0; a <= top; a++) lost += count(&fate[a * side], &fate[a * side + top + 1], LOSS);
    return lost;
}

static long clock_faces(long) {
    const int side = 2000;
    auto fate = retrograde(side * side, [=](int i, auto visit) {
        int a = i / side, b = i % side;
        if (a * b % 11 == 1) return;
        visit((a + b + 1) % side * side + b);
        visit(a * side + (3 * b + a + 1) % side);
        if (a && b) visit(i - side - 1);
    });
    return count(fate.begin(), fate.end(), LOSS);
}

// Steps to the next position of a cube.
template <int N> static void advance(int (&x)[N], long top) {
    for (int j = N - 1; j >= 0 && ++x[j] > top; j--) x[j] = 0;
}

static long circular_nim(long top) {
    long step[7] = {0, 0, 0, 0, 0, 0, 1};
    for (int j = 5; j >= 0; j--) step[j] = step[j + 1] * (top + 1);
    vector<char> wins(step[0]);
    int x[6] = {};
    for (long i = 0; i < step[0]; i++, advance(x, top)) {
        bool win = false;
        for (int p = 0; p < 6 && !win; p++) {
            int q = (p + 1) % 6, r = (p + 2) % 6, s = (p + 3) % 6;
            for (int a = 0; a <= x[p] && !win; a++)
                for (int b = 0; b <= x[q] && !win; b++)
                    for (int c = 0; c <= x[r] && !win; c++)
                        for (int d = !(a + b + c); d <= x[s] && !win; d++)
                            win = !wins[i - a * step[p + 1] - b * step[q + 1] - c * step[r + 1] - d * step[s + 1]];
        }
        wins[i] = win;
    }
    return losing(wins);
}

static long five_neighbours(long top) {
    long step[6] = {0, 0, 0, 0, 0, 1};
    for (int j = 4; j >= 0; j--) step[j] = step[j + 1] * (top + 1);
    vector<char> wins(step[0]);
    int x[5] = {};
    for (long i = 0; i < step[0]; i++, advance(x, top)) {
        bool win = false;
        for (int p = 0; p < 5 && !win; p++) {
            int q = (p + 1) % 5;
            if (x[q] == 0 || x[(p + 2) % 5] == x[(p + 3) % 5]) continue;
            for (int k = 1; k <= min(2, x[p]) && !win; k++) win = !wins[i - k * step[p + 1] - step[q + 1]];
        }
        wins[i] = win;
    }
    return losing(wins);
}

static long queen_against_rook(long top) {
    long side = top + 1, both_lose = 0;
    vector<char> left(side * side), right(side * side);
    for (long a = 0, i = 0; a < side; a++)
        for (long b = 0; b < side; b++, i++) {
            bool l = a && !right[i - side], r = a && !left[i - side];
            for (long k = 1; k <= min(a, b) && !l; k++) l = !right[i - k * side - k];
            for (long k = 2; k <= a && !l; k += 2) l = !right[i - k * side];
            for (long k = 1; k <= b && !r; k++) r = !left[i - k];
            left[i] = l, right[i] = r, both_lose += !l && !r;
        }
    return both_lose;
}

static long divide_or_take_a_prime(long top) {
    vector<int> primes;
    for (int p = 3; p <= 100; p += 2)
        if (all_of(primes.begin(), primes.end(), [=](int q) { return p % q; })) primes.push_back(p);
    vector<char> wins(top + 1);
    for (int n = 0; n <= top; n++) {
        bool win = false;
        for (size_t j = 0; j < primes.size() && primes[j] <= n && !win; j++)
            win = (n + primes[j]) % 7 < 2 && !wins[n - primes[j]];
        for (int d = 2; d * d <= n && !win; d++)
            win = n % d == 0 && ((d % 2 && !wins[n / d]) || (n / d % 2 && !wins[d]));
        wins[n] = win;
    }
    return losing(wins);
}

static long count_up(long top) {
    vector<char> wins(top + 1);
    auto loses = [&](long n) { return n <= top && !wins[n]; };
    for (long n = top; n >= 0; n--) {
        long sum = 0;
        for (long m = n; m; m /= 10) sum += m % 10;
        wins[n] = loses(n + 1 + sum) || loses(2 * n + 1) || loses(n + 3);
    }
    return losing(wins);
}

static long guarded_splits(long top) {
    vector<int> grundy(top + 1), seen(1 << 20);
    for (long n = 1; n <= top; n++) {
        for (long a = 1; a <= n / 2; a++)
            if (a * n % 5 < 3) seen[grundy[a] ^ grundy[n - a]] = n;
        while (seen[grundy[n]] == n) grundy[n]++;
    }
    return count(grundy.begin(), grundy.end(), 0);
}

static long bounded_by_the_other(long top) {
    long side = top + 1, sum = 0;
    vector<int> grundy(side * side), seen(1 << 20, -1);
    for (long a = 0, i = 0; a < side; a++)
        for (long b = 0; b < side; b++, i++) {
            for (long k = 1; k * k <= b && k <= a; k++) seen[grundy[i - k * side]] = i;
            for (long k = 1; k * k <= a && k <= b; k++) seen[grundy[i - k]] = i;
            while (seen[grundy[i]] == i) grundy[i]++;
            sum += grundy[i];
        }
    return sum;
}

static bool wins_row(const vector<int> &row) {
    static map<vector<int>, bool> known;
    if (auto found = known.find(row); found != known.end()) return found->second;
    bool win = false;
    for (size_t i = 0; i + 1 < row.size() && !win; i++)
        if (row[i]) {
            auto next = row;
            next[i]--, next[i + 1] = 2 - next[i + 1];
            win = !wins_row(next);
        }
    return known[row] = win;
}

static long flip_in_a_row(long top, vector<int> row = {}) {
    long lost = !wins_row(row);
    for (int x = 0; x <= top && row.size() < 13; x++) {
        row.push_back(x);
        lost += flip_in_a_row(top, row);
        row.pop_back();
    }
    return lost;
}

int main(int argc, char **argv) {
    const map<string, long (*)(long)> games = {
        {"pour-or-take", pour_or_take},
        {"clock-faces", clock_faces},
        {"circular-nim-6-4", circular_nim},
        {"five-neighbours", five_neighbours},
        {"queen-against-rook", queen_against_rook},
        {"divide-or-take-a-prime", divide_or_take_a_prime},
        {"count-up", count_up},
        {"guarded-splits", guarded_splits},
        {"bounded-by-the-other-grundy", bounded_by_the_other},
        {"flip-in-a-row", [](long top) { return flip_in_a_row(top); }},
    };
    if (argc != 3 || !games.count(argv[1])) return fputs("usage: shapes GAME MAX\n", stderr), 2;
    printf("%ld\n", games.at(argv[1])(atol(argv[2])));
}
