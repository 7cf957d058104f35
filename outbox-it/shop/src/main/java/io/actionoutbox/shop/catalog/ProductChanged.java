package io.actionoutbox.shop.catalog;

/** The payload only names the product. The recompute reads it as it is by then. */
public record ProductChanged(String productId) {}
