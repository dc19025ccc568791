"""Learning from approvals. All but `store` and `approvals` are pure functions."""
