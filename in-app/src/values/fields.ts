// Reads an object's own fields without running any code of the app's.

/** In development, React Native freezes what a view is given by turning each field into a getter. */
const FROZEN_FIELD = "bound throwOnImmutableMutation";

export function isComputed(object: object, key: string): boolean {
  return computes(Object.getOwnPropertyDescriptor(object, key));
}

/** A computed field reads as `undefined`. */
export function fieldOf(object: object, key: string): unknown {
  const field = Object.getOwnPropertyDescriptor(object, key);
  return field?.get && !computes(field) ? field.get() : field?.value;
}

function computes(field: PropertyDescriptor | undefined): boolean {
  return !!field?.get && field.set?.name !== FROZEN_FIELD;
}
