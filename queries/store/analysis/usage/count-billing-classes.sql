SELECT count(*) FROM billing_classes
