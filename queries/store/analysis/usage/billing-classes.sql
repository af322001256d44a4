SELECT * FROM billing_classes
