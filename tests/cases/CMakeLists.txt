simcu_add_pytest(cases test_cases.py)
