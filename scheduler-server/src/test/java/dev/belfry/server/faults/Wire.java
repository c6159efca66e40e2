package dev.belfry.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** Reads what a client sends to PostgreSQL, without TLS, far enough to tell its statements. */
final class Wire {
  private final DataInputStream in;
  private final ByteArrayOutputStream earlier = new ByteArrayOutputStream();
  private final Map<String, String> prepared = new HashMap<>();
  private byte[] last = new byte[0];
  private String bound = "";
  private boolean greeted;

  Wire(DataInputStream in) {
    this.in = in;
  }

  /** Reads one message, and returns the statement that it runs, or null. */
  String next() throws IOException {
    earlier.writeBytes(last);
    // The first message alone has no type.
    byte type = greeted ? in.readByte() : 0;
    int head = greeted ? 5 : 4;
    int length = in.readInt();
    ByteBuffer message = ByteBuffer.allocate(head + length - 4);
    last = (greeted ? message.put(type) : message).putInt(length).array();
    in.readFully(last, head, length - 4);
    greeted = true;
    switch (type) {
      case 'P' -> prepared.put(text(message), text(message).strip());
      case 'B' -> {
        text(message);
        bound = prepared.get(text(message));
      }
      case 'E' -> {
        return bound;
      }
      case 'Q' -> {
        return text(message);
      }
      default -> {}
    }
    return null;
  }

  boolean isDrained() throws IOException {
    return in.available() == 0;
  }

  void dropLast() {
    last = new byte[0];
  }

  /** The messages read since the last call. */
  byte[] take() {
    earlier.writeBytes(last);
    dropLast();
    byte[] all = earlier.toByteArray();
    earlier.reset();
    return all;
  }

  private String text(ByteBuffer message) {
    int start = message.position();
    int end = start;
    while (last[end] != 0) {
      end++;
    }
    message.position(end + 1);
    return new String(last, start, end - start, UTF_8);
  }
}
