package dev.belfry.spring.internal.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Delivers every item to every subscriber, including later ones: bean creation order varies. */
public final class ReplayPublisher<T> {
  private final List<T> getItems = new CopyOnWriteArrayList<>();
  private final List<Consumer<T>> subscribers = new ArrayList<>();

  public synchronized void publish(T item) {
    getItems.add(item);
    subscribers.forEach(subscriber -> subscriber.accept(item));
  }

  public synchronized void subscribe(Consumer<T> subscriber) {
    subscribers.add(subscriber);
    getItems.forEach(subscriber);
  }

  public List<T> getItems() {
    return List.copyOf(getItems);
  }
}
