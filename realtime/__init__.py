"""Getting messages from any process to open sockets and streams. It knows no model."""
