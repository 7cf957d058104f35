package io.actionoutbox.it.setups;

import jakarta.ejb.Stateless;

/** An EJB module must have at least one. */
@Stateless
public class SomeEjb {}
