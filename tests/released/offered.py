"""Describing what the kit offers to other programs. `python offered.py` prints it as JSON."""

import argparse
import importlib
import inspect
import json

# What a top-level script, the docs or an __all__ offers. "*" is every public name defined there.
OFFERED = {
    "autograder": "* GAMES",
    "dice": "* four_sided six_sided Dice",
    "hog": "* GOAL_SCORE BASELINE_NUM_ROLLS BACON_MARGIN Dice Strategy",
    "hog_grader": "PROBLEMS ASSIGNMENT",
    "hog_gui": "*",
    "pig": "*",
    "pig_grader": "PROBLEMS ASSIGNMENT",
    "ucb": "*",
    "hogkit": "ROOT",
    "hogkit.grading.assignment": "Assignment Problem",
    "hogkit.grading.cli": "main",
    "hogkit.grading.exam": "Exam Mistake Trial",
    "hogkit.grading.gradescope": "to_gradescope write_results",
    "hogkit.grading.limits": "QUICK SLOW",
    "hogkit.grading.locate": "handed_in choose is_bundle game_of",
    "hogkit.grading.outline": "Outline",
    "hogkit.grading.process": "start_early",
    "hogkit.grading.report": "say_mark_sheet",
    "hogkit.grading.results": "Failure CheckResult ProblemResult Finding StyleResult Result",
    "hogkit.grading.run": "Options grade refuse",
    "hogkit.grading.source": "Source read_source",
    "hogkit.gui.cli": "launch",
    "hogkit.hog.bacon_helpers": "faulty_in_take_turn faulty_in_bacon_strategy",
    "hogkit.hog.questions": "QUESTIONS",
    "hogkit.hog.rules": "GOAL BACON SIDES SWAPS PIG_OUT FREE_BACON HOG_WILD SWINE_SWAP",
    "hogkit.interactive": "try_function",
    "hogkit.pig.questions": "QUESTIONS",
    "hogkit.style": "RUBRIC Criterion review style_points",
    "hogkit.terminal": "say",
    "hogstaff": "StaffError",
    "hogstaff.cli": "main",
    "hogstaff.course": "Course read_course",
    "hogstaff.grade.store": "load_class",
    "hogstaff.gradebook.rubric": "OUT_OF",
    "hogstaff.oral.record": "load_paper",
    "hogstaff.pages": "listing render",
    "hogstaff.sheets": "*",
    "hogstaff.sources": "*",
}
COMMANDS = ("starter", "gradescope", "grade", "oral", "gradebook", "contest", "demo", "play")


def parameters(value):
    """Return each parameter's name and kind, and whether it must be given."""
    if inspect.isclass(value) and not inspect.isfunction(value.__init__):
        return None
    found = inspect.signature(value).parameters.values()
    return [[p.name, p.kind.name, p.default is p.empty] for p in found]


def names_in(module, wanted):
    own = [n for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__]
    public = getattr(module, "__all__", [name for name in own if not name.startswith("_")])
    return [name for word in wanted.split() for name in (public if word == "*" else [word])]


def signatures():
    found = {}
    for module_name, wanted in OFFERED.items():
        module = importlib.import_module(module_name)
        for name in names_in(module, wanted):
            value = getattr(module, name)
            plain = inspect.isfunction(value) or (inspect.isclass(value) and name[0].isupper())
            found[f"{module_name}:{name}"] = parameters(value) if plain else None
            for member, method in vars(value).items() if inspect.isclass(value) else ():
                if inspect.isfunction(method) and not member.startswith("_"):
                    found[f"{module_name}:{name}.{member}"] = parameters(method)
    return found


def staff_flags():
    found = {}
    for name in COMMANDS:
        module, _ = importlib.import_module("hogstaff.cli").COMMANDS[name]
        parser = argparse.ArgumentParser()
        importlib.import_module(module).add_arguments(parser)
        found[name] = {f: a.required for a in parser._actions for f in a.option_strings}
    return found


if __name__ == "__main__":
    print(json.dumps({"signatures": signatures(), "staff flags": staff_flags()}))
