export { encode, encodedEnd, longest } from "./encode";
