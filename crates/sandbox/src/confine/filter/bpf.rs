//! From rules to a classic BPF program.
//!
//! The crates for this give a filter one action for all its rules. Here calls are allowed, refused
//! with different errors, or fatal, and stacking a filter for each would multiply the cost.

use std::collections::BTreeMap;
use std::ffi::c_long;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W,
    sock_filter,
};

use super::FilterToken;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xC000_00B7;

/// Calls of the x32 ABI share x86-64's architecture and have numbers from here on.
const FOREIGN_NUMBERS: u32 = 0x4000_0000;

// Offsets in `seccomp_data`. Both architectures are little-endian.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Allow,
    /// The call fails with this error number.
    Refuse(i32),
    /// The call does nothing and returns 0.
    Ignore,
    Kill,
}

/// A test of one argument, by its index. Only its low half counts, as it does to the kernel for
/// every argument tested here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ArgumentTest {
    Is(u32, u32),
    Masked {
        argument: u32,
        mask: u32,
        value: u32,
    },
    /// Both halves of the argument are the token.
    Carries(u32, u64),
}

impl ArgumentTest {
    pub(super) fn has_token(argument: u32, token: FilterToken) -> Self {
        Self::Carries(argument, token.get())
    }
}

/// The action of the first test that holds, or else the last action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct CallRule(pub Vec<(ArgumentTest, Action)>, pub Action);

impl From<Action> for CallRule {
    fn from(action: Action) -> Self {
        Self(Vec::new(), action)
    }
}

/// A program that kills on a foreign ABI, applies `rules`, and gives other calls `otherwise`.
pub(super) fn compile(rules: &BTreeMap<c_long, CallRule>, otherwise: Action) -> Vec<sock_filter> {
    let (otherwise, foreign) = (CallRule::from(otherwise), CallRule::from(Action::Kill));
    let mut ranges = vec![(0, &otherwise)];
    for (&call, rule) in rules {
        let call = call as u32;
        ranges.pop_if(|(first, _)| *first == call);
        if ranges.last().is_none_or(|(_, last)| *last != rule) {
            ranges.push((call, rule));
        }
        ranges.push((call + 1, &otherwise));
    }
    ranges.push((FOREIGN_NUMBERS, &foreign));

    let mut program = vec![
        load(ARCH),
        jump(BPF_JEQ, ARCHITECTURE, 1, 0),
        finish(Action::Kill),
        load(NUMBER),
    ];
    program.extend(search(&ranges));
    program
}

/// A binary search over ranges of call numbers, each given by its first.
fn search(ranges: &[(u32, &CallRule)]) -> Vec<sock_filter> {
    if let [(_, rule)] = ranges {
        return decide(rule);
    }
    let (low, high) = ranges.split_at(ranges.len() / 2);
    let low = search(low);
    let mut program = match u8::try_from(low.len()) {
        Ok(skip) => vec![jump(BPF_JGE, high[0].0, skip, 0)],
        Err(_) => vec![
            jump(BPF_JGE, high[0].0, 0, 1),
            jump(BPF_JA, low.len() as u32, 0, 0),
        ],
    };
    program.extend(low);
    program.extend(search(high));
    program
}

fn decide(CallRule(tests, otherwise): &CallRule) -> Vec<sock_filter> {
    let low_half = |argument: u32| ARGUMENTS + 8 * argument;
    let mut program = Vec::new();
    for &(test, action) in tests {
        match test {
            ArgumentTest::Is(argument, value) => {
                program.extend([load(low_half(argument)), jump(BPF_JEQ, value, 0, 1)])
            }
            ArgumentTest::Masked {
                argument,
                mask,
                value,
            } => program.extend([
                load(low_half(argument)),
                statement(BPF_ALU | BPF_AND, mask),
                jump(BPF_JEQ, value, 0, 1),
            ]),
            ArgumentTest::Carries(argument, token) => program.extend([
                load(low_half(argument)),
                jump(BPF_JEQ, token as u32, 0, 3),
                load(low_half(argument) + 4),
                jump(BPF_JEQ, (token >> 32) as u32, 0, 1),
            ]),
        }
        program.push(finish(action));
    }
    program.push(finish(*otherwise));
    program
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn finish(action: Action) -> sock_filter {
    let value = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Refuse(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Ignore => libc::SECCOMP_RET_ERRNO,
        Action::Kill => libc::SECCOMP_RET_KILL_PROCESS,
    };
    statement(BPF_RET, value)
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}

fn jump(condition: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter {
        code: (BPF_JMP | condition) as u16,
        jt,
        jf,
        k,
    }
}
