package io.actionoutbox.shop.partners;

/** It only names the partner, so no secret is stored with it, and a retry sees a new address. */
public record PartnerNews(String partnerId, String listingId, String text) {}
