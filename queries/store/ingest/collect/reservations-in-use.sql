SELECT DISTINCT reservation FROM billing_classes WHERE reservation IS NOT NULL ORDER BY reservation
