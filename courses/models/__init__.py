from courses.models.content import Assignment, Course, CourseData, Exercise, Item, Lesson, Revision
from courses.models.people import Member, Token, User
from courses.models.work import Attempt, Extension, Reading, Sitting, Work

__all__ = [
    "Assignment",
    "Attempt",
    "Course",
    "CourseData",
    "Exercise",
    "Extension",
    "Item",
    "Lesson",
    "Member",
    "Reading",
    "Revision",
    "Sitting",
    "Token",
    "User",
    "Work",
]
