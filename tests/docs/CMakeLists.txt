simcu_add_pytest(docs test_examples.py)
