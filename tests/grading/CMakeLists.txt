bromide_add_test(grading_tests grade_test.cpp mask_test.cpp photos_test.cpp sequence_grader_test.cpp
    LIBRARIES bromide::io)
