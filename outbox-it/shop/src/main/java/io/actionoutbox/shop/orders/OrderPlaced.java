package io.actionoutbox.shop.orders;

/** The payload, which is also the body of the webhook. */
public record OrderPlaced(String orderId, String productId, int quantity) {}
