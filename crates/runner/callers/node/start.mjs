(await import("./judge_caller.cjs")).default((judgeExpression) => eval(judgeExpression));
