switchback_programs(examples example .)
