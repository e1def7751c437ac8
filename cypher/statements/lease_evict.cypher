// Ends the transactions of a holder whose lease has run out, to free its locks.
CYPHER 5
SHOW TRANSACTIONS YIELD transactionId AS id, metaData WHERE metaData.ccg = $holder
TERMINATE TRANSACTIONS id YIELD message
RETURN collect(message) AS messages
