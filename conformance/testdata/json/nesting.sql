-- Nesting past the limit is refused.
select (repeat('[', 1000000) || repeat(']', 1000000))::json;
--! 54001 stack depth limit exceeded
select (repeat('[', 1000000) || repeat(']', 1000000))::jsonb;
--! 54001 stack depth limit exceeded
select (repeat('- ', 9000) || repeat('$+', 100000) || '1')::jsonpath is null;
--! 54001 stack depth limit exceeded
