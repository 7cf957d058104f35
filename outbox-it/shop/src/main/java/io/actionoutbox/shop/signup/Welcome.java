package io.actionoutbox.shop.signup;

/** The payload: all that sending the mail needs. */
public record Welcome(String customerId, String name, String email) {}
