require("./judge_caller.cjs")((judgeExpression) => eval(judgeExpression));
