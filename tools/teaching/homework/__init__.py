"""Four assignments for nbgrader. docs/homework.md describes the round.

assignments/   each assignment, with its model solution and hidden tests, as a percent script
scripts        a script, as the notebook that nbgrader takes for its source
tables         each student's own data
roster         the students' ids
release        `make homework`: fills class/homework/
settings       what nbgrader is told, and the step that puts back a student's own data
marking        what the hidden tests share
"""
