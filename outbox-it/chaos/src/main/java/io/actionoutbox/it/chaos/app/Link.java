package io.actionoutbox.it.chaos.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;

/** Either end of a connection between a handler and the receiver, which carries lines of text. */
public record Link(Socket socket, BufferedReader in) implements AutoCloseable {

  public static Link over(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    return new Link(
        socket, new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)));
  }

  /** Sends a line, and returns the next that comes. */
  public String exchange(String line) throws IOException {
    socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
    return read();
  }

  public String read() throws IOException {
    String line = in.readLine();
    if (line == null) {
      throw new IOException("The other end is gone");
    }
    return line;
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
