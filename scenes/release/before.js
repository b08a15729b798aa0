export default {
  build: "npm run build",
  regions: ["fra"],
}
