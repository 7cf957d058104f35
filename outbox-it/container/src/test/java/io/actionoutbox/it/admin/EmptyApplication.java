package io.actionoutbox.it.admin;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Takes every resource and provider that the server's scan finds. */
@ApplicationPath("rest")
public class EmptyApplication extends Application {}
